/** What lies beside the rubric only in an unpacked zip. */
export const PACK_RECORD = '.rubricate/pack.json';
/** The self-test writes these two. */
export const PREPARED = '.rubricate/assignment.bin';
export const SANITIZERS_FOUND = '.rubricate/sanitizers.txt';
