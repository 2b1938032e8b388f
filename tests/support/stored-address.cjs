// Preloaded into the command. The fixtures' address is part of every stored key, but no test owns that port.
const STORED = 'http://127.0.0.1:18411/v1';
const { fetch } = globalThis;

globalThis.fetch = (url, options) => fetch(`${url}`.replace(STORED, process.env.SCRIPTED_URL), options);
