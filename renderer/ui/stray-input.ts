// The window can change faster than a hand can stop. So the rest of a gesture, be it the second click of a
// double click or the repeats of a held key, reaches only the control that it began on, as it was then.

const CONTROLS =
  'a, button, input, label, select, summary, textarea, [role=option], [role=menuitem], [role=slider], [role=tab]';
/** Held down, these are meant to go from one control to the next. */
const TRAVELS = /^(Arrow|Page|Tab$)/;

interface Seen {
  control?: HTMLElement;
  /** What it offers to do, and in a list, to what. */
  offer?: string;
}

function seenBy({ target }: Event): Seen {
  const hit = target instanceof Element ? target.closest<HTMLElement>(CONTROLS) : null;
  const control = hit instanceof HTMLLabelElement ? hit.control : hit;
  if (!control) return {};
  if (control.matches('input, textarea')) return { control };
  const row = control.closest('li, tr, [role=listitem]');
  return { control, offer: `${control.ariaLabel ?? control.textContent}\n${row?.textContent}` };
}

function drop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Must be the first to listen to the window. */
export function ignoreStrayInput(): void {
  let clicked: Seen = {};
  let keyed: Seen = {};

  function onMouse(event: MouseEvent): void {
    // A click that has no count came from a key or a screen reader.
    if (!event.isTrusted || event.detail === 0) return;
    const now = seenBy(event);
    if (event.type === 'mousedown' && event.detail === 1) clicked = now;
    // A single press may be dragged to another control, as from a menu's button to its item.
    else if (now.control === clicked.control ? now.offer !== clicked.offer : event.detail > 1) drop(event);
  }

  function onKey(event: KeyboardEvent): void {
    if (TRAVELS.test(event.key)) return;
    const now = seenBy(event);
    if (!event.repeat) keyed = now;
    else if (now.control !== keyed.control || now.offer !== keyed.offer) drop(event);
    // What these two would confirm or close next is never what they were pressed for.
    else if (event.key === 'Escape' || (event.key === 'Enter' && !now.control?.matches('textarea')))
      drop(event);
  }

  for (const type of ['mousedown', 'mouseup', 'click', 'dblclick'] as const)
    window.addEventListener(type, onMouse, true);
  window.addEventListener('keydown', onKey, true);
}
