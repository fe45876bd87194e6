const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;
/** Less than half, because such text is full of Latin names, code and addresses. */
const SHARE = 0.3;

/** The browser's `auto` goes by the first letter alone, which in a technical answer is often a Latin one. */
export function directionOf(text: string): 'rtl' | 'ltr' {
  const count = (letters: RegExp): number => text.match(letters)?.length ?? 0;
  const rightToLeft = count(RIGHT_TO_LEFT);
  return rightToLeft > 0 && rightToLeft >= SHARE * count(/\p{L}/gu) ? 'rtl' : 'ltr';
}
