// The API server's rules for names. Each check returns what is wrong, or undefined.

const LABEL = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?";
const DNS_LABEL = new RegExp(`^${LABEL}$`);
const DNS_SUBDOMAIN = new RegExp(`^${LABEL}(?:\\.${LABEL})*$`);
const QUALIFIED = /^[A-Za-z0-9](?:[-\w.]*[A-Za-z0-9])?$/;

function fault(name: string, limit: number, pattern: RegExp, rule: string): string | undefined {
  if (name.length > limit) return `"${name}" has ${name.length} characters; the limit is ${limit}`;
  return pattern.test(name) ? undefined : `${JSON.stringify(name)} must ${rule}`;
}

/** Namespaces, containers and volumes (RFC 1123). */
export function validateDnsLabel(name: string, limit = 63): string | undefined {
  const rule = "be a DNS label: lower-case letters, digits and inner hyphens";
  return fault(name, limit, DNS_LABEL, rule);
}

/** Services: a DNS label that starts with a letter (RFC 1035). */
export function validateServiceName(name: string, limit = 63): string | undefined {
  return validateDnsLabel(name, limit) ?? fault(name, limit, /^[a-z]/, "start with a letter");
}

/** Most objects. */
export function validateDnsSubdomain(name: string): string | undefined {
  const rule = "be a DNS subdomain: lower-case letters, digits, and inner hyphens and dots";
  return fault(name, 253, DNS_SUBDOMAIN, rule);
}

export function validateLabelValue(value: string): string | undefined {
  const rule = 'be letters and digits, with "-", "_" and "." only inside';
  return value === "" ? undefined : fault(value, LABEL_LENGTH, QUALIFIED, rule);
}

/** Keys of labels: `name` or `prefix/name`. */
export function validateQualifiedName(key: string): string | undefined {
  const slash = key.indexOf("/");
  const name = key.slice(slash + 1);
  if (name === "") return `${JSON.stringify(key)} must end with a name`;
  return (slash < 0 ? undefined : validateDnsSubdomain(key.slice(0, slash))) ??
    validateLabelValue(name);
}

/** As for a label, except that the prefix may have capitals. */
export function validateAnnotationKey(key: string): string | undefined {
  return validateQualifiedName(key.toLowerCase());
}

/** The longest value of a label. */
export const LABEL_LENGTH = 63;

/** As much of a name as fits in `length`, ending in a letter or digit as names and labels must. */
export function shortened(name: string, length: number): string {
  return name.slice(0, length).replace(/[.-]+$/, "");
}
