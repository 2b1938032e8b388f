import { DomUtils, parseDocument } from 'htmlparser2';
import type { ReadReport } from './report.js';

export const read: ReadReport = (text) => {
  // The report may stand among other output, and the parser would forgive one that breaks off.
  const root = /<(testsuites?)[\s>]/.exec(text);
  const end = root ? text.lastIndexOf(`</${root[1]}>`) : -1;
  if (!root || end < 0) return undefined;
  const document = parseDocument(text.slice(root.index, end), { xmlMode: true });

  const tests = DomUtils.getElementsByTagName('testcase', document).flatMap(({ attribs, children }) => {
    const failures = DomUtils.getElementsByTagName((tag) => tag === 'failure' || tag === 'error', children);
    const isSkipped = DomUtils.getElementsByTagName('skipped', children).length > 0 || attribs.status === 'notrun';
    if (isSkipped && failures.length === 0) return [];
    const messages = failures.flatMap((failure) => {
      const [body, { message = '' }] = [DomUtils.textContent(failure).trim(), failure.attribs];
      return body.includes(message.trim()) ? body : [message, body];
    });
    const name = [attribs.classname, attribs.name].filter(Boolean).join('.') || 'a test';
    return { name, weight: 1, credit: Number(failures.length === 0), message: messages.join('\n').trim() };
  });
  return { tests };
};
