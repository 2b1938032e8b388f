import type { ChatRequest, Message } from './chat.js';

/** Endpoints differ in what they take. Each list runs from what we prefer to what all of them accept. */
const FORMS = {
  temperature: { named: /temperature/i, choices: ['temperature', undefined] },
  limit: { named: /max_(completion_)?tokens/i, choices: ['max_completion_tokens', 'max_tokens', undefined] },
  format: {
    named: /response_format|json[ _](schema|object|mode)|schema|structured output/i,
    choices: ['json_schema', 'json_object', undefined],
  },
};

type Aspect = keyof typeof FORMS;

/** How far down each list an endpoint has sent us. */
export type Dialect = Readonly<Record<Aspect, number>>;

export const PREFERRED: Dialect = { temperature: 0, limit: 0, format: 0 };

export function requestBody(model: string, request: ChatRequest, dialect: Dialect, params: object): object {
  const [temperature, limit, format] = (['temperature', 'limit', 'format'] as const).map(
    (aspect) => FORMS[aspect].choices[dialect[aspect]],
  );
  const setsLimit = 'max_tokens' in params || 'max_completion_tokens' in params;
  const json_schema = { name: 'reply', strict: true, schema: request.schema };
  return {
    model,
    messages: format === 'json_schema' ? request.messages : withSchemaSpeltOut(request),
    ...(temperature && { temperature: request.temperature }),
    ...(limit && !setsLimit && { [limit]: request.maxTokens }),
    ...(format && { response_format: { type: format, ...(format === 'json_schema' && { json_schema }) } }),
    ...params,
  };
}

function withSchemaSpeltOut({ messages, schema }: ChatRequest): Message[] {
  const demand = `\n\nReply with one JSON object that fits this schema: ${JSON.stringify(schema)}`;
  return messages.map((message, index) => (index === 1 ? { ...message, content: message.content + demand } : message));
}

/**
 * Gives up what the endpoint complained of, or returns nothing where that is not ours to give up.
 * Other requests may have learnt more since this one was `sent`.
 */
export function simplerDialect(complaint: string, sent: Dialect, current: Dialect): Dialect | undefined {
  const aspects = (Object.keys(FORMS) as Aspect[]).filter(
    (aspect) => FORMS[aspect].named.test(complaint) && FORMS[aspect].choices[sent[aspect]],
  );
  if (aspects.length === 0) return undefined;
  const next = aspects.map((aspect) => [aspect, Math.max(current[aspect], sent[aspect] + 1)]);
  return { ...current, ...Object.fromEntries(next) };
}
