-- The moves of a case at the review desk, each one atomic.
local queue, cases, holders, held_until, latest, reviews, agreement = unpack(KEYS)
local now = tonumber(redis.call('TIME')[1])
local moves = {}

local function is_free(id, reviewer)
  local holder = redis.call('HGET', holders, id)
  return not holder or holder == reviewer or tonumber(redis.call('HGET', held_until, id)) < now
end

local function hold(id, reviewer, seconds)
  redis.call('HSET', holders, id, reviewer)
  redis.call('HSET', held_until, id, now + seconds)
end

function moves.offer(id, case, rank)
  if redis.call('HEXISTS', latest, id) == 1 then return end
  redis.call('HSET', cases, id, case)
  redis.call('ZADD', queue, 'NX', rank, id)
end

function moves.withdraw(id)
  redis.call('ZREM', queue, id)
  for _, hash in ipairs({cases, holders, held_until}) do redis.call('HDEL', hash, id) end
end

function moves.claim(reviewer, seconds, ...)
  local passed = {}
  for _, id in ipairs({...}) do passed[id] = true end
  for _, id in ipairs(redis.call('ZRANGE', queue, 0, #{...} + redis.call('HLEN', holders))) do
    if not passed[id] and is_free(id, reviewer) then
      hold(id, reviewer, seconds)
      return redis.call('HGET', cases, id)
    end
  end
end

function moves.keep(id, reviewer, seconds)
  if not is_free(id, reviewer) then return redis.call('HGET', holders, id) end
  if redis.call('ZSCORE', queue, id) then hold(id, reviewer, seconds) end
end

function moves.release(id, reviewer)
  if is_free(id, reviewer) then
    redis.call('HDEL', holders, id)
    redis.call('HDEL', held_until, id)
  end
end

local function count(review, step)
  local pair = review.decided_at:sub(1, 10) .. ' ' .. review.machine_decision .. ' ' .. review.decision
  redis.call('HINCRBY', agreement, pair, step)
end

function moves.record(json)
  local review = cjson.decode(json)
  moves.withdraw(review.id)
  redis.call('HSET', reviews, review.id .. '.' .. review.revision, json)
  local earlier = redis.call('HGET', latest, review.id)
  if earlier then
    if cjson.decode(earlier).revision >= review.revision then return end
    count(cjson.decode(earlier), -1)
  end
  redis.call('HSET', latest, review.id, json)
  count(review, 1)
end

return moves[ARGV[1]](unpack(ARGV, 2))
