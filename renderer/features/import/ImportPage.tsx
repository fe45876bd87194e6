import { capitalize } from 'es-toolkit';
import { ClipboardPaste, FileUp, FolderOpen } from 'lucide-react';
import { Fragment, type ReactElement, useState } from 'react';
import { KEEP_LEVELS, type Keep } from '#shared/chat/actions';
import { closeDialog } from '../../state/layout';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Folded } from '../../ui/Folded';
import { Heading } from '../../ui/Parts';
import { CaptureSection } from '../capture/CaptureSection';
import { FoundApps } from './FoundApps';
import { PasteForm } from './PasteForm';
import { chooseAndImport, useImportLevel } from './run-import';

export default function ImportPage(): ReactElement {
  const [isPasting, setPasting] = useState(false);
  function choose(kind: 'files' | 'folder'): Promise<void> {
    closeDialog();
    return chooseAndImport(kind);
  }
  if (isPasting)
    return (
      <Dialog title="Paste a conversation" onClose={closeDialog} className="h-[36rem] w-4xl">
        <PasteForm onBack={() => setPasting(false)} />
      </Dialog>
    );
  return (
    <Dialog title="Import and capture" onClose={closeDialog} className="w-2xl">
      <div className="flex flex-col gap-6 overflow-y-auto p-5">
        <section aria-label="Import" className="flex flex-col gap-3">
          <Heading title="Import">
            Exports, transcripts, folders and zips, which you can also drop on the chat list. Importing a
            newer export adds only what is new.
          </Heading>
          <div className="flex flex-wrap gap-2">
            <Button look="primary" onClick={() => choose('files')}>
              <FileUp size={16} /> Choose files…
            </Button>
            <Button onClick={() => choose('folder')}>
              <FolderOpen size={16} /> Choose a folder…
            </Button>
            <Button onClick={() => setPasting(true)}>
              <ClipboardPaste size={16} /> Paste text…
            </Button>
          </div>
          <ImportLevel />
          <div className="flex flex-col gap-1">
            <FoundApps />
            <SourceHints />
          </div>
        </section>
        <CaptureSection />
      </div>
    </Dialog>
  );
}

function ImportLevel(): ReactElement {
  const { keep } = useImportLevel();
  return (
    <label className="flex items-center gap-2 text-xs text-muted">
      From a coding agent’s transcript, keep
      <select
        className="field w-auto py-1 text-xs"
        value={keep}
        onChange={({ target }) => useImportLevel.setState({ keep: target.value as Keep })}
      >
        {KEEP_LEVELS.map((level) => (
          <option key={level} value={level}>
            {capitalize(level)}
          </option>
        ))}
      </select>
    </label>
  );
}

const HINTS = {
  ChatGPT: 'Settings → Data controls → Export. Import the zip from the email.',
  'Claude.ai': 'Settings → Privacy → Export data. Import the zip.',
  Gemini: 'At takeout.google.com, choose My Activity → Gemini Apps.',
  Grok: 'Download your account’s data at accounts.x.ai. Import the zip.',
  Perplexity: 'Import the zip of your account’s data, or a thread exported as Markdown.',
  'Microsoft Copilot': 'Export your Copilot activity in Microsoft’s privacy dashboard. Import the CSV.',
  'AI Studio': 'Download the “Google AI Studio” folder from Google Drive.',
  'Open WebUI': 'Settings → Data Controls → Export Chats.',
  LibreChat: 'In a chat, choose Export, as JSON.',
  Jan: 'Import the “threads” folder in Jan’s data folder.',
  'LM Studio': 'Import the folder ~/.lmstudio/conversations.',
  SpecStory: 'Import .specstory/history from the project’s folder.',
  'Other chat apps':
    'Import the backup of Chatbox, Cherry Studio, LobeChat, NextChat or TypingMind. Its keys are left out.',
  aider: 'Import .aider.chat.history.md from the project’s folder.',
};

export function SourceHints(): ReactElement {
  return (
    <Folded label="Where to find your history">
      <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1 select-text">
        {Object.entries(HINTS).map(([source, hint]) => (
          <Fragment key={source}>
            <dt className="font-medium text-text">{source}</dt>
            <dd>{hint}</dd>
          </Fragment>
        ))}
      </dl>
    </Folded>
  );
}
