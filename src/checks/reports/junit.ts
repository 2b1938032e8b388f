import { DomUtils, parseDocument } from 'htmlparser2';
import { NO_REPORT, type ReadReport, type ReportedTest } from './report.js';

const END_OF_TEST = /<\/testcase>|<testcase\s[^<>]*\/>/g;
const NOT_RUN = ['notrun', 'disabled'];
/** CTest counts these as failed, and yet writes them as skipped. */
const CTEST_UNABLE = /^(Unable to find executable|Required Files Missing|Fixture dependency failed|Failed to )/;

export const read: ReadReport = (text) => {
  // Reports may stand among other output, and the parser would forgive one that breaks off.
  const [start, close] = [text.search(/<testsuites?[\s>]/), text.lastIndexOf('</testsuite')];
  if (start < 0) return NO_REPORT;
  const count = (tag: RegExp) => text.match(tag)?.length ?? 0;
  const isIncomplete =
    close < start ||
    count(/<testsuites(\s[^<>]*)?(?<!\/)>/g) > count(/<\/testsuites>/g) ||
    text.includes('<testcase', close);
  const last = isIncomplete ? [...text.matchAll(END_OF_TEST)].at(-1) : undefined;
  const end = last ? last.index + last[0].length : close;
  const document = parseDocument(text.slice(start, Math.max(start, end)), { xmlMode: true });

  const tests = DomUtils.getElementsByTagName('testcase', document).map(({ attribs, children }): ReportedTest => {
    const skips = DomUtils.getElementsByTagName('skipped', children);
    const unable = skips.filter((skip) => attribs.status === 'notrun' && CTEST_UNABLE.test(skip.attribs.message ?? ''));
    const failures = [
      ...DomUtils.getElementsByTagName((tag) => tag === 'failure' || tag === 'error', children),
      ...unable,
    ];
    const messages = [...new Set([...failures, ...skips])].flatMap((element) => {
      const [body, { message = '' }] = [DomUtils.textContent(element).trim(), element.attribs];
      return body.includes(message.trim()) ? body : [message, body];
    });
    return {
      name: [attribs.classname, attribs.name].filter(Boolean).join('.'),
      isSkipped: failures.length === 0 && (skips.length > 0 || NOT_RUN.includes(attribs.status ?? '')),
      weight: 1,
      credit: Number(failures.length === 0),
      message: messages.join('\n').trim(),
    };
  });
  return { tests, isIncomplete };
};
