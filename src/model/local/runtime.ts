import { GraderFault } from '../../core/errors.js';

export function loadRuntime() {
  return import('node-llama-cpp').catch(() => {
    throw new GraderFault(
      'The local model needs `npm install node-llama-cpp@3.21.1`. Run that, or use another provider.',
    );
  });
}
