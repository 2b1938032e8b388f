/** Endpoints differ in what they take, so a request has several forms. */
import type { ProviderFacts } from '../core/providers.js';
import type { ChatRequest, JsonSchema } from './chat.js';
import type { ErrorDetails } from './failures.js';

/** For each aspect, the forms that are left to try, best first. With none left, it is not sent. */
export interface Dialect {
  temperature: readonly 'temperature'[];
  limit: readonly ('max_completion_tokens' | 'max_tokens')[];
  format: readonly ('json_schema' | 'json_object')[];
  cache: readonly 'explicit'[];
}

const MENTIONS: Record<keyof Dialect, RegExp> = {
  temperature: /temperature/i,
  limit: /max_(completion_)?tokens/i,
  format: /response_format|json[ _](schema|object|mode)|schema|structured output/i,
  cache: /prompt_cache/i,
};
const ASPECTS = Object.keys(MENTIONS) as (keyof Dialect)[];

export function firstDialect(facts: ProviderFacts, model: string): Dialect {
  return {
    temperature: ['temperature'],
    limit: facts.prefersMaxTokens ? ['max_tokens', 'max_completion_tokens'] : ['max_completion_tokens', 'max_tokens'],
    format: facts.ignoresSchema ? [] : ['json_schema', 'json_object'],
    cache: facts.marksCacheFor?.test(model) ? ['explicit'] : [],
  };
}

export function requestBody(
  model: string,
  request: ChatRequest,
  dialect: Dialect,
  params: object,
): Record<string, unknown> {
  const [[limit], [format], [mode]] = [dialect.limit, dialect.format, dialect.cache];
  const setsLimit = 'max_tokens' in params || 'max_completion_tokens' in params;
  const demand = `\n\nReply with one JSON object that fits this schema: ${JSON.stringify(request.schema)}`;
  const messages = request.messages.map(({ role, content }, index) => {
    // The system prompt is the part that a whole class shares.
    if (role === 'system' && mode)
      return { role, content: [{ type: 'text', text: content, prompt_cache_breakpoint: { mode } }] };
    return { role, content: index === 1 && format !== 'json_schema' ? content + demand : content };
  });
  const json_schema = { name: 'reply', strict: fitsStrictMode(request.schema), schema: request.schema };
  return {
    model,
    messages,
    ...(dialect.temperature.length > 0 && { temperature: request.temperature }),
    ...(limit && !setsLimit && { [limit]: request.maxTokens }),
    ...(format && { response_format: { type: format, ...(format === 'json_schema' && { json_schema }) } }),
    ...(mode && { prompt_cache_options: { mode } }),
    ...params,
  };
}

/** OpenAI refuses a strict schema with `"` or a line break in a name or a value. Every reply is validated anyway. */
function fitsStrictMode(schema: JsonSchema): boolean {
  const withoutProse = (key: string, value: unknown) =>
    key === 'description' && typeof value === 'string' ? '' : value;
  return !/\\["nrt]/.test(JSON.stringify(schema, withoutProse));
}

/** How a refusal starts where it has no code, as Anthropic's has none. */
const NEVER_TAKEN =
  /^(\W?(temperature|prompt_cache)|(unsupported|unknown|unrecognized) (parameter|request argument)|this model does not support)/i;

/** Whether the model would refuse the same in every request. */
export const concernsModel = ({ param, code, message }: ErrorDetails): boolean =>
  (param !== '' && code.startsWith('unsupported_')) || NEVER_TAKEN.test(message);

/** Gives up what the endpoint refused, or returns nothing where that is not ours to give up. */
export function simplerDialect(sent: Dialect, { param, message }: ErrorDetails): Dialect | undefined {
  const namedIn = (text: string) => ASPECTS.filter((aspect) => sent[aspect].length > 0 && MENTIONS[aspect].test(text));
  const aspects = [namedIn(param), namedIn(message)].find((named) => named.length > 0);
  return aspects && { ...sent, ...Object.fromEntries(aspects.map((aspect) => [aspect, sent[aspect].slice(1)])) };
}
