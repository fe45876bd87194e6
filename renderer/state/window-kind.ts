export const isQuickAsk = location.hash === '#quick-ask';
