package sluice.gateway.jobs;

import java.util.List;

/**
 * What a reader needs to bring its copy of a gateway's jobs up to date. An ended job never changes, so it is told once.
 *
 * @param mark to be given when next asking
 * @param ended those that have ended since the mark that was given, in that order
 * @param resultsKept how many ended jobs have not expired. They expire in the order in which they ended
 * @param unfinished all of them, oldest first
 */
public record JobChanges(long mark, List<JobView> ended, int resultsKept, List<JobView> unfinished) {}
