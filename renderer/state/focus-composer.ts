/** For whatever removes the control that has the keyboard. */
export function focusComposer(): void {
  document.querySelector<HTMLElement>('#composer textarea')?.focus();
}
