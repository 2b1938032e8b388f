import { DomUtils, parseDocument } from 'htmlparser2';
import type { ReadReport } from './report.js';

export const read: ReadReport = (text) => {
  // Reports may stand among other output, and the parser would forgive one that breaks off.
  const [start, end] = [text.search(/<testsuites?[\s>]/), text.lastIndexOf('</testsuite')];
  const count = (tag: RegExp) => text.match(tag)?.length ?? 0;
  const isWhole =
    count(/<testsuites(\s[^<>]*)?(?<!\/)>/g) <= count(/<\/testsuites>/g) && !text.includes('<testcase', end);
  if (start < 0 || end < start || !isWhole) return undefined;
  const document = parseDocument(text.slice(start, end), { xmlMode: true });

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
