import { GraderFault } from '../../core/errors.js';

export type Runtime = typeof import('node-llama-cpp');

export function loadRuntime(): Promise<Runtime> {
  return import('node-llama-cpp').catch(() => {
    throw new GraderFault(
      'The local model needs `npm install node-llama-cpp@3.21.1`. Run that, or use another provider.',
    );
  });
}
