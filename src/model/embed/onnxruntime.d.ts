// 1.17.0, the last release whose install downloads nothing, lacks its declarations.
declare module 'onnxruntime-node' {
  export * from 'onnxruntime-common';
}
