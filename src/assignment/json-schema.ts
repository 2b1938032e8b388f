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
      if (def.type !== 'pipe' || def.in._zod.def.type !== 'transform') return;
      const whole = { ...jsonSchema };
      for (const key of Object.keys(whole)) delete jsonSchema[key];
      Object.assign(jsonSchema, { anyOf: [whole, whole.items ?? { type: 'boolean' }] });
    },
  });
}
