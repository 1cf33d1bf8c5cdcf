import type { ReactNode } from "react";
import { Link } from "wouter";
import { useFilters } from "../address";
import { api, byId, useRead, type Shapes } from "../api";
import { Badge, Card, Empty, Loaded, Page, Pager, Table, When, to } from "../parts";
import { Person } from "../Person";
import { Review } from "./Review";
import { headline } from "./ReviewWords";

const KINDS: Shapes["ReviewKind"][] = ["hold", "dispute", "challenge"];

function Summary({ review }: { review: Shapes["Review"] }): ReactNode {
  return (
    <>
      <Link className="clipped" href={to("/reviews", review.review_id)}>
        {headline(review)}
      </Link>
      <small className="quiet clipped">{review.ruling || review.reason}</small>
    </>
  );
}

export function Reviews(): ReactNode {
  const [{ state, kind, before }, setFilters] = useFilters();
  const query = {
    status: state === "waiting" ? ("pending" as const) : undefined,
    decided: state === "decided" || undefined,
    kind: KINDS.find((known) => known === kind),
    before,
    limit: 25,
  };
  const page = useRead(["reviews", query], () => api.GET("/api/defense/reviews", { params: { query } }));
  return (
    <Page title="Reviews" lead="Holds, disputes and challenges, and how each ended." back={["/", "Needs you"]}>
      <Card
        title="Newest first"
        aside={
          <>
            <select
              aria-label="State"
              value={state ?? ""}
              onChange={(event) => setFilters({ state: event.target.value, before: undefined })}
            >
              <option value="">Any state</option>
              <option value="waiting">Waiting</option>
              <option value="decided">Decided</option>
            </select>
            <select
              aria-label="Kind"
              value={kind ?? ""}
              onChange={(event) => setFilters({ kind: event.target.value, before: undefined })}
            >
              <option value="">Any kind</option>
              {KINDS.map((kind) => (
                <option key={kind}>{kind}</option>
              ))}
            </select>
          </>
        }
      >
        <Loaded query={page}>
          {({ reviews, next }) => (
            <>
              <Table
                rows={reviews}
                empty={
                  <Empty>
                    {before || next
                      ? "There is none on this page."
                      : "No review matches. One opens when a verdict leaves doubt, or an agent disputes or challenges an answer."}
                  </Empty>
                }
                columns={[
                  ["State", (review) => <Badge of={review.status} />],
                  ["Kind", (review) => review.kind, "wide"],
                  ["About", (review) => <Summary review={review} />],
                  ["Ended by", (review) => review.ruled_by && <Person name={review.ruled_by} />, "wide"],
                  ["Opened", (review) => <When at={review.created_at} />, "time"],
                ]}
              />
              <Pager at={before} next={next} go={(before) => setFilters({ before })} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

export function OneReview({ id }: { id: string }): ReactNode {
  const review = useRead(["review", id], () => api.GET("/api/defense/reviews/{id}", byId(id)));
  return (
    <Page title="Review" back={["/reviews", "Reviews"]}>
      <Loaded query={review}>{(review) => <Review review={review} />}</Loaded>
    </Page>
  );
}
