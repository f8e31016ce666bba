import { parseHTML } from "linkedom";

/** A plain HTTP client with a cookie jar, for what needs no browser. */
export class Visitor {
  readonly cookies = new Map<string, string>();

  constructor(public url: string) {}

  async fetch(path: string, options: RequestInit = {}) {
    const cookie = [...this.cookies].map((pair) => pair.join("=")).join("; ");
    const response = await fetch(this.url + path, {
      ...options,
      redirect: "manual",
      headers: { cookie, ...options.headers },
    });
    for (const header of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(header)!;
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    return response;
  }

  /** Goes as far as GitHub's redirect back, and returns that address. */
  async authorise(login: string, next = "/") {
    const start = await this.fetch(`/auth/sign-in?${new URLSearchParams({ next })}`);
    const body = new URLSearchParams({ login });
    const back = await fetch(start.headers.get("location")!, { method: "POST", body, redirect: "manual" });
    return new URL(back.headers.get("location")!);
  }

  async signIn(login: string, next = "/") {
    return this.fetch(`/auth/callback${(await this.authorise(login, next)).search}`);
  }

  async status(path: string) {
    return (await this.fetch(path)).status;
  }

  async html(path: string) {
    return (await this.fetch(path)).text();
  }

  async section(path: string, title: string) {
    return parseHTML(await this.html(path)).document.querySelector(`section[aria-label="${title}"]`)?.textContent;
  }
}

export async function signedInAt({ appUrl }, login = "ana") {
  const visitor = new Visitor(appUrl);
  await visitor.signIn(login);
  return visitor;
}

export const signedIn = (rig, login: string) => signedInAt({ appUrl: rig.app.url }, login);

/** A section of a page, as its text, its rows' texts and its links. */
export async function readSection(world, path: string, title: string, login?: string) {
  const page = await (await signedInAt(world, login)).html(path);
  const section = parseHTML(page).document.querySelector(`section[aria-label="${title}"]`);
  const all = (selector: string) => [...(section?.querySelectorAll(selector) ?? [])];
  const textOf = (row) => (row.localName === "tr" ? [...row.children] : [row]).map((cell) => cell.textContent.trim());
  return {
    text: section?.textContent,
    rows: all("tbody tr, li").map((row) => textOf(row).filter(Boolean).join(" | ")),
    links: all("a").map((link) => link.getAttribute("href")),
  };
}
