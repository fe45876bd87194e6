import { app, session, shell } from 'electron';
import { PAGE_URL } from './desktop/pages';

function openInBrowser(url: string): void {
  if (/^(https?|mailto):/i.test(url)) void shell.openExternal(url);
}

/** A page can neither leave, nor open another, nor ask for anything but to copy. */
export function lockDownPages(): void {
  app.on('web-contents-created', (_event, page) => {
    page.on('will-navigate', (event) => {
      if (event.url.split('#')[0] !== PAGE_URL) event.preventDefault();
    });
    page.setWindowOpenHandler(({ url }) => {
      openInBrowser(url);
      return { action: 'deny' };
    });
  });
  const isAllowed = (permission: string): boolean => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionRequestHandler((_page, permission, answer) =>
    answer(isAllowed(permission)),
  );
  session.defaultSession.setPermissionCheckHandler((_page, permission) => isAllowed(permission));
}
