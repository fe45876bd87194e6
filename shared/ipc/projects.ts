import { z } from 'zod';
import { modelChoice } from '../chat/schema';
import { type OfferedItem, type ProjectDetails, type ProjectRow, setUpDecision } from '../projects';
import { nothing, takes } from './call';

const name = z.string().trim().min(1);
const project = z.object({ project: name });

/** Those that return a string return a ticket for `project.undo`, unless they say otherwise. */
export const projectCalls = {
  'project.list': takes(nothing).returns<ProjectRow[]>(),
  'project.find': takes(project).returns<ProjectRow | undefined>(),
  'project.details': takes(project).returns<ProjectDetails>(),
  /** Returns its name, which is another spelling if it exists already. */
  'project.create': takes(project).returns<string>(),
  'project.archive': takes(project.extend({ archived: z.boolean() })).returns(),
  'project.setModel': takes(project.extend({ model: modelChoice.optional() })).returns(),
  /** Returns the text as saved. */
  'project.saveInstructions': takes(project.extend({ base: z.string(), text: z.string() })).returns<string>(),
  /** Asks which. */
  'project.addFolder': takes(project).returns(),
  'project.removeFolder': takes(project.extend({ folder: z.string() })).returns(),
  'project.removeDocument': takes(project.extend({ id: z.string() })).returns(),
  'project.rename': takes(project.extend({ name })).returns<string>(),
  'project.delete': takes(project).returns<string>(),
  'tag.rename': takes(z.object({ tag: name, name })).returns<string>(),
  'setUp.isWaiting': takes(nothing).returns<boolean>(),
  'setUp.list': takes(nothing).returns<OfferedItem[]>(),
  'setUp.decide': takes(z.array(setUpDecision)).returns(),
  'project.undo': takes(z.object({ ticket: z.string() })).returns(),
};
