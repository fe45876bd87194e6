// Where Electron starts. What is loaded from here on is compiled once, and not at every start.
import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { findHome } from '../../system/home';
import { afterStart } from './desktop/after-start';

enableCompileCache(join(findHome().cache, 'code'));
await import('./main');
// Electron ends without the step in which Node would write it.
void afterStart().then(flushCompileCache);
