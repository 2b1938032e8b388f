/** What a member of staff has set. It lasts into other tabs, and into the next review. */
import { storedIn, storeIn } from './storage.js';

const DEFAULTS = { user: '', hidesNames: false, usesKeys: true };
export type Settings = typeof DEFAULTS;

const KEY = 'rubricate-settings';
const YEAR_IN_SECONDS = 365 * 24 * 3600;

/** Only a cookie outlasts the server's port, and only local storage works in a file and tells the other tabs. */
export function storedSettings(): Settings {
  const cookie = new URLSearchParams(document.cookie.replaceAll('; ', '&')).get(KEY);
  return { ...DEFAULTS, ...JSON.parse(cookie ?? storedIn('localStorage')[KEY] ?? '{}') };
}

export function storeSettings(changes: Partial<Settings>): void {
  const text = JSON.stringify({ ...storedSettings(), ...changes });
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is asynchronous, and the first frame must hide names
  document.cookie = `${KEY}=${encodeURIComponent(text)}; max-age=${YEAR_IN_SECONDS}; samesite=strict`;
  storeIn('localStorage', KEY, text);
}

export function followSettings(take: (settings: Settings) => void): void {
  addEventListener('storage', ({ key, newValue }) => key === KEY && newValue && take(JSON.parse(newValue)));
}
