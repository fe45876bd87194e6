import { expect, test } from 'vitest';
import { addressedMessage, messageAddress } from './message-link';

const chat = '0123456789abcdef';

test.each(['m1', 'a b&c=d#e/?"', '数据'])('an address leads back to the message %s', (message) => {
  expect(addressedMessage(messageAddress(chat, message))).toEqual({ chat, message });
});

test.each([
  `backscroll://chat/${chat}?message=m1&prompt=Hello`,
  `backscroll://chat/${chat}?model=other`,
  `backscroll://chat/${chat}" --chat=New`,
  `backscroll://delete/${chat}`,
  'backscroll://chat/0123',
  'backscroll://',
])('%s is refused', (address) => {
  expect(addressedMessage(address)).toBeUndefined();
});
