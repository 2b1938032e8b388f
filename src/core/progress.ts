export interface Bar {
  update(done: number, remark?: string): void;
  stop(): void;
}

/** Tells whoever is waiting what is going on. */
export interface Progress {
  note(message: string): void;
  bar(label: string, total: number, unit: string): Bar;
}

export const SILENT: Progress = { note() {}, bar: () => ({ update() {}, stop() {} }) };
