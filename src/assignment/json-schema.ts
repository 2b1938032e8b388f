import * as z from 'zod';
import { RubricSchema } from './schema.js';

/** For editors. It is as lenient as the loader: a lone value for a list, and a number for text. */
export function rubricJsonSchema(): object {
  return z.toJSONSchema(RubricSchema, {
    io: 'input',
    target: 'draft-7',
    override({ zodSchema, jsonSchema }) {
      const { def } = zodSchema._zod;
      if (def.type === 'string' && !jsonSchema.format) Object.assign(jsonSchema, { type: ['string', 'number'] });
      if (def.type === 'object') allowParts(jsonSchema);
      if (def.type === 'union' && jsonSchema.oneOf)
        Object.assign(jsonSchema, { anyOf: jsonSchema.oneOf, oneOf: undefined });
      if (def.type !== 'pipe' || def.in._zod.def.type !== 'transform') return;
      const whole = { ...jsonSchema };
      for (const key of Object.keys(whole)) delete jsonSchema[key];
      Object.assign(jsonSchema, { anyOf: [whole, whole.items ?? { type: 'boolean' }] });
    },
  });
}

const WHOLE_ITEMS = { items: { items: { required: ['kind'] } } };
const WHOLE_RUBRIC = {
  required: ['version', 'criteria'],
  properties: { criteria: { items: { required: ['points', 'items'], properties: WHOLE_ITEMS } } },
};

/** A rubric that extends another may give only part of itself, of a criterion or of an item. */
function allowParts(object: z.core.JSONSchema.BaseSchema): void {
  const { required = [] } = object;
  if (required.includes('kind')) Object.assign(object, { required: ['id'], dependencies: { kind: required } });
  if (required.includes('items')) object.required = ['name'];
  if (required.includes('criteria'))
    Object.assign(object, { required: undefined, anyOf: [{ required: ['extends'] }, WHOLE_RUBRIC] });
}
