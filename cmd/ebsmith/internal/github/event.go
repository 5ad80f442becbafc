package github

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"

	gh "github.com/google/go-github/v62/github"
)

// An Event is what the payload of a workflow's event says of its pull request.
// What it does not say is zero.
type Event struct {
	Number     int
	BaseBranch string
	// Run is the commit that the run of another workflow was for. Such an event names no pull request from a fork.
	Run Head
}

// ReadEvent reads the payload at GITHUB_EVENT_PATH. It knows the events that
// are about a pull request, a review of one or a comment on one, and workflow_run.
func ReadEvent(path string) (Event, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Event{}, fmt.Errorf("reading GITHUB_EVENT_PATH: %w", err)
	}
	// Only the fields that we use, so that a change to any other does no harm.
	var payload struct {
		PullRequest struct {
			Number int
			Base   struct{ Ref string }
		} `json:"pull_request"`
		Run struct {
			Branch     string `json:"head_branch"`
			Commit     string `json:"head_sha"`
			Repository struct {
				Name string `json:"full_name"`
			} `json:"head_repository"`
		} `json:"workflow_run"`
		Issue struct {
			Number      int
			PullRequest *gh.PullRequestLinks `json:"pull_request"`
		}
	}
	if err := json.Unmarshal(data, &payload); err != nil {
		return Event{}, fmt.Errorf("%s is not the payload of a GitHub event: %w", path, err)
	}
	if payload.Issue.PullRequest != nil {
		return Event{Number: payload.Issue.Number}, nil
	}
	run := Head{payload.Run.Repository.Name, payload.Run.Branch, payload.Run.Commit}
	return Event{payload.PullRequest.Number, payload.PullRequest.Base.Ref, run}, nil
}

// ServerURL returns the address of the web pages that go with an API's address.
func ServerURL(apiURL string) string {
	api, err := url.Parse(apiURL)
	if err != nil || api.Host == "" {
		return "https://github.com"
	}
	return api.Scheme + "://" + strings.TrimPrefix(api.Host, "api.")
}

// OnEnterprise reports whether the environment is that of an enterprise's own GitHub, which has none of github.com's projects.
func OnEnterprise() bool {
	server, api := strings.TrimRight(os.Getenv("GITHUB_SERVER_URL"), "/"), strings.TrimRight(os.Getenv("GITHUB_API_URL"), "/")
	return server != "" && server != "https://github.com" || strings.HasSuffix(api, "/api/v3") || strings.HasSuffix(api, ".ghe.com")
}
