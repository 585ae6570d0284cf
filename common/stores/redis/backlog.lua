-- The moves of a job, each one atomic. backlog.py describes the states.
local jobs, since, urgent, waiting, delayed, running, tokens, tries, causes = unpack(KEYS)
local clock = redis.call('TIME')
local now = clock[1] + clock[2] / 1e6
local moves = {}

local function enqueue(id)
  -- Urgent jobs rank as if they had come decades ago.
  local rank = redis.call('ZSCORE', since, id) - 1e9 * redis.call('SISMEMBER', urgent, id)
  redis.call('ZADD', waiting, rank, id)
end

local function holds(id, token)
  return redis.call('HGET', tokens, id) == token
end

local function release(id)
  redis.call('ZREM', running, id)
  redis.call('HDEL', tokens, id)
end

function moves.add(id, payload, is_urgent, again, capacity)
  local is_full = capacity ~= '0' and is_urgent == '0' and redis.call('ZCARD', since) >= tonumber(capacity)
  if again == '0' and (is_full or redis.call('HEXISTS', jobs, id) == 1) then return 0 end
  redis.call('HSET', jobs, id, payload)
  redis.call('ZADD', since, 'NX', now, id)
  if is_urgent == '1' then redis.call('SADD', urgent, id) end
  redis.call('ZADD', delayed, now, id)
  return 1
end

function moves.take(token, ready, queue)
  for _, id in ipairs(redis.call('ZRANGE', delayed, '-inf', now, 'BYSCORE', 'LIMIT', 0, 1000)) do
    if not redis.call('ZSCORE', running, id) then
      redis.call('ZREM', delayed, id)
      enqueue(id)
    end
  end
  local room, taken = ready - redis.call('LLEN', queue), {}
  local popped = room > 0 and redis.call('ZPOPMIN', waiting, room) or {}
  for place = 1, #popped, 2 do
    local id = popped[place]
    redis.call('ZADD', running, now, id)
    redis.call('HSET', tokens, id, token)
    table.insert(taken, {id, redis.call('HGET', jobs, id)})
  end
  return taken
end

function moves.touch(id, token, new_tries)
  if not holds(id, token) then return false end
  redis.call('ZADD', running, now, id)
  return redis.call('HINCRBY', tries, id, new_tries)
end

function moves.put_back(id, token, delay, cause, payload)
  if not holds(id, token) then return end
  release(id)
  if payload ~= '' then redis.call('HSET', jobs, id, payload) end
  redis.call('ZADD', delayed, now + delay, id)
  if cause ~= '' then
    redis.call('HSET', causes, id, cause)
  elseif tonumber(redis.call('HGET', tries, id) or 0) > 0 then
    redis.call('HINCRBY', tries, id, -1)
  end
end

function moves.finish(id, token)
  if not holds(id, token) then return end
  release(id)
  redis.call('HDEL', tries, id)
  redis.call('HDEL', causes, id)
  if redis.call('ZSCORE', delayed, id) then return end  -- asked for again meanwhile
  redis.call('HDEL', jobs, id)
  redis.call('ZREM', since, id)
  redis.call('SREM', urgent, id)
end

function moves.silent(seconds)
  local found = {}
  for _, id in ipairs(redis.call('ZRANGE', running, '-inf', now - seconds, 'BYSCORE')) do
    table.insert(found, {id, redis.call('HGET', tokens, id)})
  end
  return found
end

function moves.summary()
  local oldest = redis.call('ZRANGE', since, 0, 0, 'WITHSCORES')[2] or now
  return {redis.call('ZCARD', since), redis.call('ZCARD', running), tostring(now - oldest)}
end

return moves[ARGV[1]](unpack(ARGV, 2))
