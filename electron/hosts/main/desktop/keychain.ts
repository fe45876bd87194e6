import { safeStorage } from 'electron';
import type Store from 'electron-store';
import type { Home } from '../../../system/home';
import { openStore } from './settings-store';

export type SecretState = 'none' | 'encrypted' | 'unencrypted' | 'until-quit' | 'undecryptable';

/** Base 64, in which the encrypted ones are stored, has no colon. */
const UNENCRYPTED = 'unencrypted:';

/**
 * Secrets, encrypted by the operating system. Where it cannot, they are kept in memory, and written only if
 * the user asks.
 */
export class Keychain {
  private readonly stored: Store<Record<string, string>>;
  private readonly untilQuit = new Map<string, string>();

  constructor(home: Home) {
    this.stored = openStore(home, 'keys');
  }

  get(name: string): string | undefined {
    return this.untilQuit.get(name) ?? this.read(name);
  }

  state(name: string): SecretState {
    if (this.untilQuit.has(name)) return 'until-quit';
    if (!this.stored.has(name)) return 'none';
    if (this.read(name) === undefined) return 'undecryptable';
    return this.stored.get(name).startsWith(UNENCRYPTED) ? 'unencrypted' : 'encrypted';
  }

  set(name: string, secret: string): void {
    // Linux's "basic_text" encrypts with a password that is the same on every machine.
    const canEncrypt =
      safeStorage.isEncryptionAvailable() &&
      (process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text');
    if (canEncrypt) this.write(name, safeStorage.encryptString(secret).toString('base64'));
    else if (this.state(name) === 'unencrypted') this.write(name, UNENCRYPTED + secret);
    else this.untilQuit.set(name, secret);
  }

  /** Moves a secret that could not be encrypted from memory to the file, or back. */
  keepUnencrypted(name: string, isKept: boolean): void {
    const secret = this.get(name) ?? '';
    if (this.state(name) !== (isKept ? 'until-quit' : 'unencrypted')) return;
    if (isKept) this.write(name, UNENCRYPTED + secret);
    else {
      this.stored.delete(name);
      this.untilQuit.set(name, secret);
    }
  }

  remove(name: string): void {
    this.untilQuit.delete(name);
    for (const [each] of this.stored)
      if (each === name || each.startsWith(`${name} replaced `)) this.stored.delete(each);
  }

  private read(name: string): string | undefined {
    const stored = this.stored.get(name);
    if (!stored) return undefined;
    try {
      if (stored.startsWith(UNENCRYPTED)) return stored.slice(UNENCRYPTED.length);
      return safeStorage.decryptString(Buffer.from(stored, 'base64'));
    } catch {
      return undefined;
    }
  }

  private write(name: string, value: string): void {
    // The keychain may only be locked, so what it cannot decrypt is kept beside the new secret.
    if (this.stored.has(name) && this.read(name) === undefined)
      this.stored.set(`${name} replaced ${new Date().toISOString()}`, this.stored.get(name));
    this.stored.set(name, value);
    this.untilQuit.delete(name);
  }
}
