import type { Login } from "../../history/types.js";
import type { VertexRole } from "./options.js";

/** A person in one role or, without one, a pull request. */
export interface Vertex {
  readonly person: { login: Login; role: VertexRole } | undefined;
}

/** Hands out one vertex object for each pull request, and for each person in each role. */
export class Vertices {
  private readonly pulls = new Map<number, Vertex>();
  private readonly people = new Map<Login, Partial<Record<VertexRole, Vertex>>>();

  pull(number: number): Vertex {
    let vertex = this.pulls.get(number);
    if (!vertex) {
      vertex = { person: undefined };
      this.pulls.set(number, vertex);
    }
    return vertex;
  }

  person(login: Login, role: VertexRole): Vertex {
    const roles = this.people.get(login) ?? {};
    this.people.set(login, roles);
    roles[role] ??= { person: { login, role } };
    return roles[role];
  }
}
