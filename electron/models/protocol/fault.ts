import { errorCode, errorMessage } from '#shared/base/errors';

export type FaultKind =
  | 'key'
  | 'balance'
  | 'daily'
  | 'forbidden'
  | 'overflow'
  | 'rate'
  | 'server'
  | 'unknown-model'
  | 'refused'
  | 'garbled'
  | 'dropped'
  | 'closed-early'
  | 'certificate'
  | 'redirect'
  | 'unreachable';

/** A failure of any provider or SDK, in common terms. */
export interface Fault {
  kind: FaultKind;
  /** In the provider's own words. */
  detail: string;
  /** How long the provider asked us to wait. */
  waitMs?: number;
  mayPass: boolean;
  /** The model's context size, if the request was too long and the provider said so. */
  window?: number;
}

/** The fields in which SDKs, and the error objects inside streams, say what happened. */
interface Reported {
  name?: string;
  message?: string;
  code?: unknown;
  type?: unknown;
  statusCode?: number;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  cause?: unknown;
  error?: unknown;
}

const BALANCE =
  /insufficient[_ ](quota|balance|credits|funds)|credit balance|spend(ing)? (cap|limit)|API usage limits|(credits?|balance) (\w+ ){0,2}(depleted|exhausted)|(out of|no|all available) credits|billing_(hard_limit|not_active)/i;
const DAILY = /per[ _-]?day|daily/i;
const BAD_KEY =
  /(invalid|incorrect|missing).{0,12}(key|token)|(key|token).{0,30}(invalid|leaked|expired|revoked|suspended)|unregistered|authenticat/i;
const NO_ACCESS = /access (to )?(the |this )?model|verified to use/i;
/** More than the account may send in a minute, so waiting does not help. */
export const OVER_ALLOWANCE = /request too large.*tokens per/i;
const OVERFLOW =
  /context[_ ](length|size|window)|prompt is too long|token count.*exceeds|too many tokens|maximum model length|>= n_ctx/i;
/** What comes before the context size, as llama.cpp, LM Studio, vLLM, OpenAI, Gemini and Anthropic put it. */
const WINDOW =
  /(?:n_ctx|(?:context|model)[_ ](?:length|size|window|limit)|tokens allowed|tokens >)(?: of| is| only|[\s"(:=])*(\d{1,3}(?:,\d{3})+|\d{3,})/i;

export function faultOf(error: unknown): Fault {
  const chain = chainOf(error);
  const response = chain.find(({ statusCode }) => statusCode);
  const { responseHeaders: headers = {}, responseBody: body = '' } = response ?? {};
  const code = chain.map((each) => Number(each.code)).find((number) => number >= 400 && number < 600);
  const said = chain.map((each) => [each.name, each.message, each.code, each.type].join(' ')).join(' ');
  const waitMs = waitAskedFor(headers, body);
  const kind =
    errorCode(error) === 'notModelList'
      ? 'garbled'
      : kindOf(code ?? response?.statusCode ?? 0, `${said} ${body}`, waitMs !== undefined);
  const detail =
    complaintIn(body) ?? chain.findLast(({ message }) => message)?.message ?? errorMessage(error);
  return {
    kind,
    detail,
    waitMs,
    window: Number(WINDOW.exec(`${said} ${body}`)?.[1]?.replaceAll(',', '')) || undefined,
    mayPass: (kind === 'rate' || kind === 'server') && headers['x-should-retry'] !== 'false',
  };
}

/** A hyphen beside the word makes it part of a model's name. */
export const isAboutImages = ({ detail }: Fault): boolean =>
  /(?<![a-z-])(images?|vision|multi-?modal|mmproj)(?![a-z-])/i.test(detail);

function chainOf(error: unknown): Reported[] {
  const chain: Reported[] = [];
  for (let link = error; link && typeof link === 'object' && !chain.includes(link); ) {
    chain.push(link);
    link = (link as Reported).cause ?? (link as Reported).error;
  }
  return chain;
}

// Statuses alone mislead: an empty balance can be a 400 or a 429, a wrong key a 400, and any of them may follow a 200.
function kindOf(status: number, said: string, isAskedToWait: boolean): FaultKind {
  if (BALANCE.test(said) || (status === 402 && !isAskedToWait)) return 'balance';
  if (NO_ACCESS.test(said)) return 'forbidden';
  if (status === 401 || /API_KEY_INVALID|API key not valid/.test(said)) return 'key';
  if (status === 403 && /moderation|flagged|region|country/i.test(said)) return 'refused';
  if (status === 403) return BAD_KEY.test(said) ? 'key' : 'forbidden';
  if (OVER_ALLOWANCE.test(said)) return 'overflow';
  // Gemini reports a model that the account's plan lacks as a quota of nothing.
  if (status === 429 && /limit: 0\b|free quota tier/.test(said)) return 'forbidden';
  if ((status === 429 || /rate_limit/.test(said)) && DAILY.test(said)) return 'daily';
  if (status === 429 || status === 402 || /rate_limit/.test(said)) return 'rate';
  if (status === 413 || OVERFLOW.test(said)) return 'overflow';
  if (status === 404) return 'unknown-model';
  if (/not supported|mmproj/.test(said)) return 'refused';
  if (status >= 500 || status === 408 || status === 409 || /overloaded|server_error/i.test(said))
    return 'server';
  if (status >= 400) return 'refused';
  if (/JSONParse|TypeValidation|Invalid JSON/.test(said)) return 'garbled';
  if (/ended without a finish|Did not receive done/.test(said)) return 'closed-early';
  if (/CERT|SSL/.test(said)) return 'certificate';
  if (/redirect/i.test(said)) return 'redirect';
  if (
    /ECONNREFUSED|ENOTFOUND|TimeoutError|_(REFUSED|UNREACHABLE|RESOLVED|TIMED_OUT|DISCONNECTED|PORT)|PROXY|Invalid URL/.test(
      said,
    )
  )
    return 'unreachable';
  return /terminated|socket|net::|fetch failed/i.test(said) ? 'dropped' : 'refused';
}

function waitAskedFor(headers: Record<string, string>, body: string): number | undefined {
  const after = headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  const readings = [
    Number(headers['retry-after-ms']),
    Number(after) * 1000,
    Date.parse(after ?? '') - Date.now(),
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

function complaintIn(body: string): string | undefined {
  try {
    const { error, message } = JSON.parse(body);
    return [error?.message, error, message].find((text) => typeof text === 'string');
  } catch {
    return undefined;
  }
}
