import { app, BrowserWindow, session } from 'electron';

const ADDRESS = 'app://print/';
/** Everywhere else uses A4. */
const LETTER_COUNTRIES = ['US', 'CA', 'MX', 'PH'];

/** Draws pages in a hidden window that runs no script and can load nothing but the page itself. */
export class PdfPrinter implements Disposable {
  private window?: BrowserWindow;
  private html = '';

  async print(html: string): Promise<Uint8Array> {
    this.html = html;
    this.window ??= this.open();
    await this.window.loadURL(ADDRESS);
    return this.window.webContents.printToPDF({
      pageSize: LETTER_COUNTRIES.includes(app.getLocaleCountryCode()) ? 'Letter' : 'A4',
      margins: { top: 0.7, bottom: 0.7, left: 0.7, right: 0.7 },
      printBackground: true,
      generateTaggedPDF: true,
    });
  }

  [Symbol.dispose](): void {
    this.window?.webContents.session.protocol.unhandle('app');
    this.window?.destroy();
  }

  private open(): BrowserWindow {
    const own = session.fromPartition('print');
    // A new session would otherwise download its spelling dictionary.
    own.setSpellCheckerLanguages([]);
    own.webRequest.onBeforeRequest(({ url }, answer) => answer({ cancel: url !== ADDRESS }));
    // A data: address could hold only 2 MB.
    own.protocol.handle('app', () => new Response(this.html, { headers: { 'content-type': 'text/html' } }));
    return new BrowserWindow({
      show: false,
      webPreferences: { session: own, javascript: false, sandbox: true, spellcheck: false },
    });
  }
}
