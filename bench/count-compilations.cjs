// Preloaded into the command by bench/class.js. It counts the jobs for gcc that are sent to the sandbox's launcher,
// which passes on nothing that would let them be counted from outside.
const { writeFileSync } = require('node:fs');
const { Socket } = require('node:net');

/** An argument, as src/sandbox/wire.ts writes it. */
const GCC = 'a\x03\0\0\0gcc';
const { write } = Socket.prototype;
let count = 0;

Socket.prototype.write = function (chunk, ...rest) {
  if (Buffer.isBuffer(chunk) && chunk.includes(GCC) && !chunk.includes('-dumpversion')) count += 1;
  return write.call(this, chunk, ...rest);
};
process.on('exit', () => writeFileSync('compilations', `${count}`));
