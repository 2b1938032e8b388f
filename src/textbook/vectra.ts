/** Loaded on demand through this file: in the bundle, a dynamic import of a CommonJS package has no named exports. */
export { LocalIndex } from 'vectra';
