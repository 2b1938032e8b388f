import type { Program } from '../../assignment/assignment.js';
import type { BuildTool } from '../../core/build-files.js';
import type { Way } from './builder.js';
import { cmake } from './cmake.js';
import { make } from './make.js';
import { plain } from './plain.js';

const TOOLS: Record<BuildTool['name'], Way> = { make, cmake };

export const wayOf = ({ tool }: Program): Way => (tool ? TOOLS[tool.name] : plain);
