import { GraderFault } from '../core/errors.js';
import { once } from '../core/once.js';
import { type ModelChoice, PROVIDERS } from '../core/providers.js';
import type { Chat } from './chat.js';
import type { HubOptions } from './download.js';
import type { EndpointOptions } from './endpoint.js';

export interface ChatOptions extends EndpointOptions, Omit<HubOptions, 'signal'> {
  /** Sent as given. */
  params: Readonly<Record<string, unknown>>;
}

/** What stands in the way of asking this model, with the cure. */
export function missingSetting({ provider, name, baseUrl, apiKey }: ModelChoice): string | undefined {
  const { keyVariable } = PROVIDERS[provider];
  if (keyVariable && !apiKey) {
    return `There is no key for ${provider}. Set ${keyVariable} or GRADER_API_KEY; for Gradescope, then pack again with --with-key.`;
  }
  if (provider !== 'local' && !baseUrl) return `The provider "${provider}" needs an address. Set GRADER_BASE_URL.`;
  return name ? undefined : `No model is named for ${provider}. Set GRADER_MODEL.`;
}

/** Loads nothing until the first question. */
export function openChat(options: ChatOptions): Chat {
  const { provider, name, baseUrl, params } = options;
  const identity = { provider, name, baseUrl, params };
  const findLocal = once(async () => {
    const found = await (await import('./local/find.js')).findModel(options);
    identity.name = found.name;
    return found;
  });
  const connect = once(async () => {
    const missing = missingSetting(options);
    if (missing) throw new GraderFault(missing);
    if (provider !== 'local') return (await import('./hosted.js')).openHosted(options);
    const { path } = await findLocal();
    return (await import('./local/chat.js')).openLocal(identity.name, path, options);
  });
  return {
    identity,
    async identify() {
      // A failure comes again with the first question, which is then pending.
      if (options.mayFallBack) await findLocal().catch(() => undefined);
    },
    complete: async (request) => (await connect())(request),
  };
}
