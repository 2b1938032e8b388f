export type { SubmissionRecord as Grading } from '../core/record.js';
export type { Services } from './assessment.js';
