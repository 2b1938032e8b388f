import { homedir } from 'node:os';
import { join } from 'node:path';
import fs from 'fs-extra';

const MODELS_FOLDER = join(homedir(), '.cache/rubricate/models');
const FILES = [
  ['Xenova/all-MiniLM-L6-v2', 'onnx/model_quantized.onnx'],
  ['cross-encoder/ms-marco-MiniLM-L6-v2', 'onnx/model_quint8_avx2.onnx'],
];

const canBeHad = async ([model, file]) =>
  fs.existsSync(join(MODELS_FOLDER, model, file)) ||
  fetch(`https://huggingface.co/${model}/resolve/main/${file}`, {
    method: 'HEAD',
    signal: AbortSignal.timeout(10_000),
  }).then(
    ({ ok }) => ok,
    () => false,
  );

/** Asks the machine, and none of our code, whose failure must fail a test and not skip it. */
export const isHubOutOfReach = async () => !process.env.CI && (await Promise.all(FILES.map(canBeHad))).includes(false);
