//go:build 2k

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/filecoin-project/go-state-types/abi"
	minertypes "github.com/filecoin-project/go-state-types/builtin/v13/miner"
	"github.com/filecoin-project/lotus/build/buildconstants"
)

const (
	// Two partitions, which the chain puts in two deadlines.
	clockSectors = 4
	preloadLead  = 30 * time.Second
	requestGrace = 40 * time.Second
	// For the programs to start and the chain to catch up with the present, before the first preload is due.
	headStart = 5 * time.Minute
	noChain   = "The chain cannot be followed"
)

type opening struct {
	deadline uint64
	epoch    abi.ChainEpoch
}

type alert struct{ Title, Detail string }

// A clockCheck has Sluice follow a chain that runs in real time. The miner is kept from seeing the first of its two deadlines.
type clockCheck struct {
	*devnet
	genesis      time.Time
	first, later opening
	reader       *reader
	grpc, http   string
	// The title of every alert that has been up.
	seen map[string]bool
}

func runClock(launcher, parameters string) {
	d, miner, key := preseal(parameters, clockSectors)
	c := &clockCheck{devnet: d, seen: map[string]bool{}}
	// Deadlines depend on the miner and not on the time of genesis, so a first chain tells when the second must begin.
	d.chain = startChain(miner, key, longAgo())
	c.findOpenings()
	c.genesis = time.Now().Add(headStart + preloadLead - epochs(c.first.epoch-minertypes.WPoStChallengeLookback)).Truncate(time.Second)
	d.chain = startChain(miner, key, c.genesis)
	d.chain.hidden.Store(c.first.deadline, true)
	c.reader = d.chain.serveReader()

	d.miner = newMiner(d.actor, clockSectors-1, d.chain.url)
	d.miner.start()
	c.grpc, c.http = fmt.Sprintf("127.0.0.1:%d", freePort()), fmt.Sprintf("127.0.0.1:%d", freePort())
	d.sluice = newSluice(launcher, parameters, d.miner, "--listen", c.grpc, "--http", c.http, "--lotus-tasks", "wpost,winning",
		"--chain-miners", d.actor.String(), "--set", "cluster.cpu-processes=1", "--set", "cluster.winning-hedge=false",
		"--set", "gpu.circuits=[wpost-2k,winning-2k]", "--set", "params.not-needed=[porep,snap]",
		"--set", "chain.preload="+preloadLead.String(), "--set", "chain.request-patience="+requestGrace.String())
	d.sluice.env = append(d.sluice.env, "FULLNODE_API_INFO="+c.reader.token+":"+c.reader.URL)
	d.sluice.start()
	await("two workers", func() bool { return len(d.miner.workers()) == 2 })

	c.catchUp()
	c.preload()
	safe := c.waitUntilSafe()
	c.missFirst()
	c.proveLater(safe)
	c.compare()
	c.loseNode()
	c.stop()
}

func epochs(count abi.ChainEpoch) time.Duration {
	return time.Duration(count) * time.Duration(buildconstants.BlockDelaySecs) * time.Second
}

func (c *clockCheck) timeOf(epoch abi.ChainEpoch) time.Time {
	return c.genesis.Add(epochs(epoch))
}

func (c *clockCheck) findOpenings() {
	var all []opening
	for sector := range abi.SectorNumber(clockSectors) {
		deadline := c.deadlineOf(sector)
		all = append(all, opening{deadline, c.nextOpening(deadline)})
	}
	slices.SortFunc(all, func(a, b opening) int { return int(a.epoch - b.epoch) })
	all = slices.Compact(all)
	require(len(all) == 2, "the sectors are in the deadlines %v", all)
	c.first, c.later = all[0], all[1]
}

func (c *clockCheck) catchUp() {
	require(strings.Contains(c.awaitAlert(noChain).Detail, "minutes behind"), "the alerts are %v", c.alerts())
	require(len(c.alerts()) == 1 && c.safeMillis() == nil, "a node that is behind gave %v", c.alerts())
	saw("one alert, and no time called safe, while the node is behind")

	go func() {
		for {
			present := abi.ChainEpoch(time.Since(c.genesis) / epochs(1))
			c.chain.mineFrom(max(present, c.chain.head().Height()+stride/2))
		}
	}()
	await("the chain to catch up", func() bool { return len(c.alerts()) == 0 && c.safeMillis() != nil })
	clear(c.seen)
	challenge := c.timeOf(c.first.epoch - minertypes.WPoStChallengeLookback)
	require(time.Until(challenge) > preloadLead, "the start took longer than %v", headStart)
	require(!c.logged("Loaded wpost-2k"), "the parameters were loaded before their time")
	safe := time.Duration(*c.safeMillis()) * time.Millisecond
	require((safe-time.Until(challenge)).Abs() < 10*time.Second, "%v is safe, with %v left", safe, time.Until(challenge))
	saw("a restart called safe for the %v until the first challenge", safe.Round(time.Second))
}

func (c *clockCheck) preload() {
	challenge := c.first.epoch - minertypes.WPoStChallengeLookback
	await("the preload", func() bool { return c.logged("Loaded wpost-2k") })
	early := time.Until(c.timeOf(challenge))
	require(early > 0 && c.chain.head().Height() < challenge, "the preload ended %v after the challenge", -early)
	saw("wpost-2k loaded %v before the challenge of deadline %d", early.Round(time.Second), c.first.deadline)
}

// waitUntilSafe gives the channel on which "cluster drain --when-safe" says whether the later deadline was on chain when it returned.
func (c *clockCheck) waitUntilSafe() chan bool {
	returned := make(chan bool, 1)
	go func() {
		c.command("cluster", "drain", "--when-safe", "--addr", c.grpc)
		returned <- c.landed(c.later)
	}()
	return returned
}

func (c *clockCheck) missFirst() {
	name := fmt.Sprintf("deadline %d of f0%d", c.first.deadline, minerID)
	report := c.withSettings("doctor", "--roles", "gateway")
	require(len(regexp.MustCompile(`(?m)^OK +chain `).FindAll(report, -1)) == 2, "doctor said:\n%s", report)
	saw("doctor pass the node, its read-only token and the miner")

	found := c.awaitAlert("No WindowPoSt request has come for " + name)
	late := time.Since(c.timeOf(c.first.epoch))
	require(late >= requestGrace && c.metric("sluice_chain_partitions_unrequested") == "1.0", "it came after %v", late)
	saw("%q, %v after it opened: %s", found.Title, late.Round(time.Second), found.Detail)
	fmt.Printf("%s", c.command("cluster", "status", "--addr", c.grpc))
	for _, title := range []string{"Time is running out for ", "WindowPoSt was missed for "} {
		found = c.awaitAlert(title + name)
		saw("%q at epoch %d of it: %s", found.Title, c.chain.head().Height()-c.first.epoch, found.Detail)
	}
	require(len(numbers(must(c.chain.StateMinerFaults(ctx, c.actor, latest)))) == 2, "the chain has not missed it")
}

func (c *clockCheck) proveLater(safe chan bool) {
	await("drain --when-safe", func() bool { return c.alerts() != nil && len(safe) > 0 })
	require(<-safe, "drain --when-safe returned before deadline %d was on chain", c.later.deadline)
	await("the grace to pass", func() bool {
		return c.alerts() != nil && c.timeOf(c.chain.head().Height()-stride).After(c.timeOf(c.later.epoch).Add(requestGrace))
	})
	require(len(c.seen) == 3, "the alerts have been %v", c.seen)
	saw("deadline %d land with no alert, and drain --when-safe return only then", c.later.deadline)
}

func (c *clockCheck) landed(one opening) bool {
	return len(numbers(must(c.chain.StateMinerDeadlines(ctx, c.actor, latest))[one.deadline].PostSubmissions)) > 0
}

func (c *clockCheck) compare() {
	compared := c.metric("sluice_chain_sectors_compared")
	require(compared != "0.0" && c.metric("sluice_chain_sectors_wrong") == "0.0", "of %s sectors some were wrong", compared)
	request := strings.Fields(string(c.command("fixture", "--circuit", "wpost-2k", "--out", "foreign.json")))
	c.command(append([]string{"bench", "--addr", c.grpc, "single"}, request...)...)
	found := c.awaitAlert(fmt.Sprintf("The chain would reject a proof for miner f0%d", minerID))
	saw("%s sectors of the miner's requests match the chain, and a made-up request be proved and named: %s", compared, found.Detail)
}

func (c *clockCheck) loseNode() {
	before := len(c.alerts())
	c.reader.Close()
	found := c.awaitAlert(noChain)
	c.chain.awaitBlock()
	// The alert for the missed deadline has gone, as it would be stale.
	require(len(c.alerts()) == before && c.safeMillis() == nil && c.metric("sluice_chain_fault") == "1.0", "the alerts are %v", c.alerts())
	saw("one alert for a node that is gone, and another block won: %s", found.Detail)
}

func (c *clockCheck) stop() {
	child := regexp.MustCompile(`started \S+ as pid (\d+)`).FindSubmatch(must(os.ReadFile(sluiceLog)))
	require(child != nil, "Sluice has no child process")
	shown := slices.Concat(must(os.ReadFile(fmt.Sprintf("/proc/%s/environ", child[1]))), c.get("/api/chain"), c.get("/api/summary"))
	require(!bytes.Contains(shown, []byte(c.reader.token)), "the token is in the child's environment or the API")
	check(c.sluice.end(syscall.SIGTERM))
	requireNoToken(c.reader.token)
	saw("no token in the log, the data, the API or the prover's process")
}

func (c *clockCheck) command(arguments ...string) []byte {
	var errors bytes.Buffer
	command := exec.Command(c.sluice.command[0], arguments...)
	command.Stderr = &errors
	output, err := command.Output()
	require(err == nil, "sluice %v: %v: %s", arguments, err, errors.String())
	return output
}

func (c *clockCheck) logged(text string) bool {
	return bytes.Contains(must(os.ReadFile(sluiceLog)), []byte(text))
}

func (c *clockCheck) get(path string) []byte {
	response := must(http.Get("http://" + c.http + path))
	defer response.Body.Close()
	require(response.StatusCode == http.StatusOK, "%s gave %s", path, response.Status)
	return must(io.ReadAll(response.Body))
}

func (c *clockCheck) alerts() []alert {
	var summary struct{ Alerts []alert }
	check(json.Unmarshal(c.get("/api/summary"), &summary))
	for _, one := range summary.Alerts {
		c.seen[one.Title] = true
	}
	return summary.Alerts
}

func (c *clockCheck) awaitAlert(title string) (found alert) {
	await(title, func() bool {
		return slices.ContainsFunc(c.alerts(), func(one alert) bool {
			found = one
			return one.Title == title
		})
	})
	return found
}

func (c *clockCheck) safeMillis() *int64 {
	var status struct {
		SafeMillis *int64 `json:"safe_millis"`
	}
	check(json.Unmarshal(c.get("/api/chain"), &status))
	return status.SafeMillis
}

func (c *clockCheck) metric(name string) string {
	sample := regexp.MustCompile(`(?m)^` + name + `\{.*} (\S+)$`).FindSubmatch(c.get("/metrics"))
	require(sample != nil, "there is no metric %s", name)
	return string(sample[1])
}
