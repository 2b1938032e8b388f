/** A browser may block its storage, or find it full. The page then works on without it. */

type Area = 'localStorage' | 'sessionStorage';

export function storedIn(area: Area): Record<string, string> {
  try {
    return { ...window[area] };
  } catch {
    return {};
  }
}

export function storeIn(area: Area, key: string, text?: string): void {
  try {
    if (text === undefined) window[area].removeItem(key);
    else window[area].setItem(key, text);
  } catch {
    // The text is still in memory, and only a reload would lose it.
  }
}
