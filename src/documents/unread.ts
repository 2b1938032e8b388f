/** What a reader met and could not read leaves a mark in the text, so that a stored copy of the text still tells of it. */
import { UNREAD, type Unread } from '../core/notice.js';

const MARK = new RegExp(`⟦(${UNREAD.join('|')})⟧`, 'g');

export const markOf = (kind: Unread): string => `⟦${kind}⟧`;

export const markedIn = (text: string): Unread[] => [...text.matchAll(MARK)].map(([, kind]) => kind as Unread);

export const withoutMarks = (text: string): string => text.replace(MARK, '');
