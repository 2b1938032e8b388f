import type { Assignment } from '../assignment/assignment.js';
import type { Progress } from '../core/progress.js';
import type { Settings } from './settings.js';

/** What every service is built from. */
export interface Setup {
  assignment: Assignment;
  settings: Settings;
  progress: Progress;
}
