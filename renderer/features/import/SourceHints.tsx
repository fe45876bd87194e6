import { Fragment, type ReactElement } from 'react';
import { Folded } from '../../ui/Folded';

const HINTS = {
  ChatGPT: 'Settings → Data controls → Export. Import the zip from the email.',
  'Claude.ai': 'Settings → Privacy → Export data. Import the zip.',
  Gemini: 'At takeout.google.com, choose My Activity → Gemini Apps.',
  'AI Studio': 'Download the “Google AI Studio” folder from Google Drive.',
  'Open WebUI': 'Settings → Data Controls → Export Chats.',
  LibreChat: 'In a chat, choose Export, as JSON.',
  Jan: 'Import the “threads” folder in Jan’s data folder.',
  'LM Studio': 'Import the folder ~/.lmstudio/conversations.',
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
