// The entry of the utility process in which a chat model runs.
import { serveEngine } from '../../models/embedded/serve-engine';

serveEngine({
  post: (message) => process.parentPort.postMessage(message),
  on: (listener) => process.parentPort.on('message', ({ data }) => listener(data)),
});
