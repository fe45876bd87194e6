import { clsx } from 'clsx';
import { clamp } from 'es-toolkit';
import type { KeyboardEvent, PointerEvent, ReactElement } from 'react';
import { describeContext } from '#shared/context/build-context';
import { moveFocus, previewFocus } from '../../state/move-focus';
import { useChatContext } from '../../state/use-context';
import { type Bar, barsOf } from './bars';
import { ContextLine } from './ContextLine';

const BAR_LOOKS: Record<Bar['state'], string> = {
  sent: 'bg-accent',
  summarised: 'bg-accent/35',
  'left-out': 'bg-idle',
  excluded: 'border border-dashed border-muted',
};
const WIDEST_BAR = 40;

export function FocusSlider(): ReactElement {
  const context = useChatContext();
  const { exchanges, start, total } = context;
  const count = exchanges.length;
  const value = start < total ? exchanges.findIndex((exchange) => exchange.start === start) : count;
  const bars = barsOf(exchanges);
  // One exchange leaves little to choose, so the bars wait for a second, or for the keyboard.
  const isUseful = count > 1 || start > 0;

  const positionOf = (exchange: number): number => exchanges[Math.max(0, exchange)]?.start ?? total;
  function pointedAt({ currentTarget, clientX }: PointerEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return positionOf(Math.round(clamp((clientX - left) / width, 0, 1) * count));
  }
  function onKeyDown(event: KeyboardEvent): void {
    const page = Math.ceil(count / 10);
    const moves: Record<string, number> = {
      ArrowLeft: value - 1,
      ArrowDown: value - 1,
      ArrowRight: value + 1,
      ArrowUp: value + 1,
      PageDown: value - page,
      PageUp: value + page,
      Home: 0,
      End: count,
    };
    const exchange = moves[event.key];
    if (exchange === undefined) return;
    event.preventDefault();
    void moveFocus(positionOf(exchange));
  }

  return (
    <div className="border-b px-4 py-2 short:py-1.5">
      <div className={isUseful ? undefined : 'sr-only focus-within:not-sr-only'}>
        <div className="mb-2 flex items-end gap-3">
          <span aria-hidden className="shrink-0 text-xs/none font-medium text-muted">
            History focus
          </span>
          <div
            role="slider"
            tabIndex={0}
            aria-label="History focus"
            aria-valuemin={0}
            aria-valuemax={count}
            aria-valuenow={value}
            aria-valuetext={describeContext(context).join('')}
            title="Drag to choose where the model’s view of this chat begins"
            className="group relative flex h-7 min-w-0 flex-1 cursor-ew-resize touch-none items-end pt-1 outline-none short:h-4.5"
            style={{ maxWidth: count * WIDEST_BAR }}
            onKeyDown={onKeyDown}
            onPointerDown={(event) => {
              if (event.button !== 0) return;
              event.currentTarget.setPointerCapture(event.pointerId);
              previewFocus(pointedAt(event));
            }}
            onPointerMove={(event) =>
              event.currentTarget.hasPointerCapture(event.pointerId) && previewFocus(pointedAt(event))
            }
            onLostPointerCapture={() => moveFocus(start)}
          >
            {bars.map(({ first, count: width, height, state, hasPin }) => (
              <div
                key={first}
                className={clsx('relative min-w-0', bars.length > 40 ? 'px-[0.5px]' : 'px-[1.5px]')}
                style={{ flex: width, height: `${height * 100}%` }}
              >
                <div className={clsx('h-full rounded-xs', BAR_LOOKS[state])} />
                {hasPin && (
                  <div className="absolute -top-1.5 left-1/2 size-1 -translate-x-1/2 rounded-full bg-accent" />
                )}
              </div>
            ))}
            <div
              className="absolute -inset-y-0.5 -bottom-1 w-2 -translate-x-1/2 rounded-full border-2 border-accent bg-raised outline-offset-1 outline-accent group-focus-visible:outline-2"
              style={{ left: `${(value / count) * 100}%` }}
            />
          </div>
        </div>
      </div>
      <ContextLine context={context} />
    </div>
  );
}
