// The entry of the utility process, and the only bundle that loads node-llama-cpp.
import { serveEngine } from '../../models/embedded/serve-engine';

serveEngine({
  post: (message) => process.parentPort.postMessage(message),
  on: (listener) => process.parentPort.on('message', ({ data }) => listener(data)),
});
