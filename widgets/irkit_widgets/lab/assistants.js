import { shared } from "./shared.js";

/**
 * @typedef {import("../language/checker.js").Question} Question
 * @typedef {import("../language/checker.js").Answer} Answer
 */

/** The id and the target of the comm that `%load_ext irkit` makes. */
const COMM = "irkit.language";
const DISCOVERY_MS = 3000;
/** @type {WeakSet<object>} */
const kernelsWithComm = new WeakSet();

/** It knows the dialects that irkit ships. @param {Question} question @returns {Promise<Answer>} */
export async function askServer(question) {
  const { ServerConnection } = await shared("@jupyterlab/services");
  const settings = ServerConnection.makeSettings();
  const request = { method: "POST", body: JSON.stringify(question) };
  const reply = await ServerConnection.makeRequest(`${settings.baseUrl}irkit/language`, request, settings);
  if (reply.ok) return reply.json();
  const isAbsent = [404, 405].includes(reply.status);
  return { error: isAbsent ? "the server runs without irkit's extension" : `the server says ${reply.status}` };
}

/** @param {any} kernel */
async function hasComm(kernel) {
  if (kernelsWithComm.has(kernel)) return true;
  const silence = new Promise((resolve) => setTimeout(resolve, DISCOVERY_MS));
  const reply = await Promise.race([kernel.requestCommInfo({ target_name: COMM }), silence]);
  return Boolean(reply?.content.comms?.[COMM] && kernelsWithComm.add(kernel));
}

/**
 * JupyterLab's own comms may go to a subshell, and would then parse in the middle of a cell's work.
 * @param {any} kernel @param {Question} question @returns {Promise<Answer | undefined>}
 */
async function askKernel(kernel, question) {
  if (!(await hasComm(kernel))) return undefined;
  const { KernelMessage } = await shared("@jupyterlab/services");
  const content = { comm_id: COMM, data: question };
  const message = KernelMessage.createMessage({ msgType: "comm_msg", channel: "shell", session: kernel.clientId, content });
  const future = kernel.sendShellMessage(message, false);
  let answer;
  future.onIOPub = (/** @type {any} */ { content }) => content.comm_id === COMM && (answer = content.data);
  await future.done;
  if (!answer) kernelsWithComm.delete(kernel);
  return answer;
}

/** @param {any} panel A notebook. */
export const isRunning = (panel) => [...(panel.model?.cells ?? [])].some((cell) => cell.executionState === "running");

/**
 * Its kernel has its own dialects. The server stands in while that is busy, absent or without irkit.
 * @param {any} panel @param {Question} question @returns {Promise<Answer>}
 */
export async function askForNotebook(panel, question) {
  const kernel = panel?.sessionContext.session?.kernel;
  const isFree = kernel?.connectionStatus === "connected" && ["idle", "busy"].includes(kernel.status) && !isRunning(panel);
  return (isFree && (await askKernel(kernel, question).catch(() => undefined))) || askServer(question);
}
