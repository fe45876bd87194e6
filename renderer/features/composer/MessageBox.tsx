import type { ReactElement } from 'react';
import { type ClipboardEvent, type KeyboardEvent, type Ref, useEffect, useState } from 'react';
import { COMMANDS } from '#shared/commands';
import { promptCompletions } from '#shared/saved-prompts';
import { needsArgument, slashCompletions, slashUsage } from '#shared/slash';
import { attachFiles } from '../../state/attach';
import { canRun, WINDOW_COMMANDS } from '../../state/commands';
import { closeOutput, isQuickAsk, useOutput } from '../../state/layout';
import { openDraftOwner } from '../../state/open-chat';
import { loadPrompts, usePrompts } from '../../state/prompts';
import { loadSavedPrompts, startSavedPrompt, useSavedPrompts } from '../../state/saved-prompts';
import { useSettings } from '../../state/settings';
import { isKey, shortcutLabel } from '../../ui/keys';
import { lazy } from '../../ui/on-first-use';
import type { OptionList } from '../../ui/use-option-list';
import { useOptionList } from '../../ui/use-option-list';
import { useMentions } from '../ask/mentions';
import { PromptSearch } from './history/PromptSearch';
import type { Recall } from './history/use-recall';
import { CommandOutput } from './output/CommandOutput';

const ALWAYS_SENDS = 'CmdOrCtrl+Enter';
const VariablesDialog = lazy(() => import('../prompts/VariablesDialog'));

/** A command or a saved prompt, as the slash menu offers it. */
interface SlashOption {
  name: string;
  usage: string;
  label: string;
  run(): void;
}

interface MessageBoxProps {
  ref: Ref<HTMLTextAreaElement>;
  text: string;
  recall: Recall;
  onChange(text: string): void;
  onSubmit(): void;
  /** The user is done with what opened above, and may have taken an earlier prompt there. */
  onReturn(text?: string): void;
}

/** The text box, and what opens above it: the slash menu, the history search or a command's output. */
export function MessageBox({
  ref,
  text,
  recall,
  onChange,
  onSubmit,
  onReturn,
}: MessageBoxProps): ReactElement {
  const { enterSends = true, suggestsPrompts = false } = useSettings().settings ?? {};
  const { texts, isSearching } = usePrompts();
  const output = useOutput((state) => state.output);
  const { prompts, filling } = useSavedPrompts();
  const isSlash = text.startsWith('/');
  // biome-ignore lint/correctness/useExhaustiveDependencies: their files may have changed since the last slash.
  useEffect(() => void loadSavedPrompts(), [isSlash]);
  const [isDismissed, setDismissed] = useState(false);
  const [isAtEnd, setAtEnd] = useState(false);
  const [isComposing, setComposing] = useState(false);

  const isTyping = recall.recalled === undefined && !isDismissed && !isComposing && !isSearching;
  const names = isTyping ? slashOptions() : [];
  const menu = useOptionList(names, ({ run }) => run());
  const mentions = useMentions(text, onChange);
  const { selected, inputProps } = mentions.menu ? mentions.list : menu;
  const suggestion =
    suggestsPrompts && isTyping && isAtEnd && text.trim() && names.length === 0
      ? texts.find((each) => each.length > text.length && each.startsWith(text))
      : undefined;

  function slashOptions(): SlashOption[] {
    const commands = slashCompletions(text)
      .filter(({ id }) => WINDOW_COMMANDS.includes(id) && canRun(id))
      .map(({ id, name }) => ({
        name,
        usage: slashUsage({ id, name }),
        label: COMMANDS[id].label,
        run() {
          onChange(`/${name} `);
          if (!needsArgument(id)) onSubmit();
        },
      }));
    const saved = promptCompletions(text, prompts).map((prompt) => ({
      name: prompt.name,
      usage: `/${prompt.name}`,
      label: prompt.problem ?? prompt.text.slice(0, SHOWN_CHARACTERS),
      run: () => startSavedPrompt(openDraftOwner(), prompt),
    }));
    // The user's own come first, but never before a command that was typed whole.
    return text.slice(1).toLowerCase() === commands[0]?.name
      ? [...commands, ...saved]
      : [...saved, ...commands];
  }

  /** Whether the key was ours. */
  function act(event: KeyboardEvent<HTMLTextAreaElement>): boolean {
    if (mentions.onKeyDown(event)) return true;
    if (isKey(event, 'Escape') && (menu.selected || output))
      menu.selected ? setDismissed(true) : closeOutput();
    else if (menu.selected && isKey(event, 'Tab')) onChange(`/${menu.selected.name} `);
    else if (menu.selected && menu.onKeyDown(event)) return true;
    else if (suggestion && isKey(event, 'ArrowRight') && isCaretAtEnd(event.currentTarget))
      onChange(suggestion);
    else if (isKey(event, ALWAYS_SENDS) || (enterSends && isKey(event, 'Enter'))) {
      if (!event.repeat) onSubmit();
    } else return recall.onKeyDown(event);
    return true;
  }

  const trackCaret = (input: HTMLTextAreaElement): void =>
    setAtEnd(isCaretAtEnd(input) && input.scrollHeight <= input.clientHeight);

  return (
    <>
      <div className="absolute inset-x-0 bottom-full z-1 mb-2 flex max-h-[min(24rem,100vh-100%-2rem)] flex-col empty:hidden line:static line:order-last line:min-w-0 line:mx-2 line:max-h-80">
        {isSearching ? (
          <PromptSearch onDone={onReturn} />
        ) : names.length > 0 ? (
          <SlashMenu names={names} list={menu} />
        ) : (
          (mentions.menu ?? (output && <CommandOutput output={output} onClose={() => onReturn()} />))
        )}
      </div>
      <div className="relative flex min-w-0 flex-col line:grow line:basis-auto!">
        <textarea
          ref={ref}
          aria-label="Message"
          aria-autocomplete="list"
          aria-controls={selected && inputProps['aria-controls']}
          aria-activedescendant={inputProps['aria-activedescendant']}
          dir="auto"
          rows={1}
          placeholder={
            isQuickAsk
              ? 'Ask, or type /'
              : enterSends
                ? 'Ask, / for commands, @ for past chats. Shift+Enter adds a line.'
                : `Ask, / for commands, @ for past chats. ${shortcutLabel(ALWAYS_SENDS).replace(' ', '+')} sends.`
          }
          className="field-sizing-content max-h-[35vh] w-full resize-none px-4 pt-3 pb-1.5 text-body outline-none placeholder:truncate line:max-h-48 line:pb-3"
          value={text}
          onChange={({ target, nativeEvent }) => {
            mentions.follow(target, (nativeEvent as InputEvent).data);
            onChange(target.value);
            setDismissed(false);
            trackCaret(target);
            menu.selectFirst();
          }}
          onKeyDown={(event) => act(event) && event.preventDefault()}
          onSelect={({ currentTarget }) => {
            trackCaret(currentTarget);
            mentions.follow(currentTarget);
          }}
          onCompositionStart={() => setComposing(true)}
          onCompositionEnd={() => setComposing(false)}
          onFocus={loadPrompts}
          onBlur={() => setAtEnd(false)}
          onPaste={attachPasted}
        />
        {suggestion && <Suggestion typed={text} whole={suggestion} />}
      </div>
      {filling && <VariablesDialog filling={filling} />}
    </>
  );
}

const isCaretAtEnd = ({ selectionStart, value }: HTMLTextAreaElement): boolean =>
  selectionStart === value.length;

function attachPasted(event: ClipboardEvent): void {
  const files = [...event.clipboardData.files];
  // Office programs copy a picture of the selection along with its text, and the text is what was meant.
  const isText = event.clipboardData.getData('text/plain') !== '' && !files.some(window.backscroll.pathOf);
  if (files.length === 0 || isText) return;
  event.preventDefault();
  void attachFiles(files);
}

export function SlashMenu({
  names,
  list,
}: {
  names: SlashOption[];
  list: OptionList<SlashOption>;
}): ReactElement {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: only keeps the focus in the text box during a click.
    <div
      {...list.listProps('Slash commands')}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
      tabIndex={0}
      className="popup overflow-y-auto p-1"
      onMouseDown={(event) => event.preventDefault()}
    >
      {names.map((each, position) => (
        <div
          key={each.usage + each.label}
          {...list.optionProps(position)}
          className="flex items-baseline gap-3 rounded-lg px-3 py-1.5 aria-selected:bg-hover"
        >
          <span className="max-w-2/3 min-w-36 shrink-0 truncate font-mono text-[13px]">{each.usage}</span>
          <span className="truncate text-muted">{each.label}</span>
        </div>
      ))}
    </div>
  );
}

const SHOWN_CHARACTERS = 200;

/** Lies over the text box: an unseen copy of what is typed puts the grey rest right after it. */
export function Suggestion({ typed, whole }: { typed: string; whole: string }): ReactElement {
  const rest = whole.slice(typed.length);
  const line = /^.*/.exec(rest.slice(0, SHOWN_CHARACTERS))?.[0] ?? '';
  return (
    <div
      aria-hidden
      dir="auto"
      className="pointer-events-none absolute inset-0 mx-4 overflow-hidden pt-3 text-body wrap-break-word whitespace-pre-wrap"
    >
      <span className="invisible">{typed}</span>
      <span data-suggestion className="inline-block w-0 whitespace-pre text-muted">
        {line === rest ? line : `${line}…`}
      </span>
    </div>
  );
}
