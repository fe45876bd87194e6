import { safeStorage } from 'electron';
import type Store from 'electron-store';
import type { Home } from '../system/home';
import { openStore } from './settings-store';

export type SecretState = 'none' | 'encrypted' | 'until-quit' | 'undecryptable';

/** Secrets, encrypted by the operating system. Where it cannot, they are kept in memory and never written. */
export class Keychain {
  private readonly encrypted: Store<Record<string, string>>;
  private readonly untilQuit = new Map<string, string>();

  constructor(home: Home) {
    this.encrypted = openStore(home, 'keys');
  }

  get(name: string): string | undefined {
    const stored = this.encrypted.get(name);
    if (this.untilQuit.has(name) || !stored) return this.untilQuit.get(name);
    try {
      return safeStorage.decryptString(Buffer.from(stored, 'base64'));
    } catch {
      return undefined; // The keychain may only be locked, so what is stored stays.
    }
  }

  state(name: string): SecretState {
    if (this.untilQuit.has(name)) return 'until-quit';
    if (!this.encrypted.has(name)) return 'none';
    return this.get(name) === undefined ? 'undecryptable' : 'encrypted';
  }

  set(name: string, secret: string): void {
    this.untilQuit.delete(name);
    // Linux's "basic_text" encrypts with a password that is the same on every machine.
    const canEncrypt =
      safeStorage.isEncryptionAvailable() &&
      (process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text');
    if (canEncrypt) this.encrypted.set(name, safeStorage.encryptString(secret).toString('base64'));
    else this.untilQuit.set(name, secret);
  }

  remove(name: string): void {
    this.untilQuit.delete(name);
    this.encrypted.delete(name);
  }
}
