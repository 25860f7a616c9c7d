//! Serves the arena's protocol. The decisions are made in `strategy.rs`.

mod protos;
mod strategy;

use std::collections::HashMap;
use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use tokio_stream::StreamExt;
use tonic::codegen::BoxStream;
use tonic::transport::Server;
use tonic::{Request, Response, Status, Streaming};

use protos::wire::bot_service_server::{BotService, BotServiceServer};
use protos::wire::{Choice, DescribeRequest, DescribeResponse, PlayRequest, PlayResponse};
use strategy::Strategy;

const PROTOCOL_VERSION: u32 = 1;
/// While the bot is quick, the arena then plays many games at once. Turn this off if the bot keeps
/// anything about a game outside its `Strategy`.
const AUTOMATIC_BATCHES: bool = true;

/// One stream's strategies, by game id.
#[derive(Default)]
struct GamesInPlay(HashMap<String, Strategy>);

impl GamesInPlay {
    fn answer(&mut self, mut request: PlayRequest) -> PlayResponse {
        let received = Instant::now();
        for end in &request.ended {
            let strategy = self.0.remove(&end.game_id).unwrap_or_default();
            strategy.game_over(end);
        }
        let choices = request.turns.iter_mut().map(|turn| {
            // The turns of a request share one clock.
            let spent = received.elapsed().as_millis() as u32;
            turn.move_ms = turn.move_ms.saturating_sub(spent);
            turn.time_left_ms = turn.time_left_ms.saturating_sub(spent);
            let strategy = self.0.entry(turn.game_id.clone()).or_default();
            let (index, json) = if turn.legal.is_empty() {
                (None, strategy.choose_open(turn).to_string())
            } else {
                (Some(strategy.choose(turn) as u32), String::new())
            };
            Choice {
                turn_id: turn.id,
                index,
                json,
                note: std::mem::take(&mut strategy.note),
                ..Default::default()
            }
        });
        PlayResponse {
            choices: choices.collect(),
        }
    }
}

struct Bot;

#[tonic::async_trait]
impl BotService for Bot {
    type PlayStream = BoxStream<PlayResponse>;

    async fn describe(
        &self,
        _request: Request<DescribeRequest>,
    ) -> Result<Response<DescribeResponse>, Status> {
        Ok(Response::new(DescribeResponse {
            name: "rust".to_owned(),
            protocol_version: PROTOCOL_VERSION,
            automatic_batches: AUTOMATIC_BATCHES,
            open_actions: true,
            ..Default::default()
        }))
    }

    async fn play(
        &self,
        requests: Request<Streaming<PlayRequest>>,
    ) -> Result<Response<Self::PlayStream>, Status> {
        let mut games = GamesInPlay::default();
        let responses = requests
            .into_inner()
            .map(move |request| Ok(games.answer(request?)));
        Ok(Response::new(Box::pin(responses)))
    }
}

async fn serve(address: &str) -> Result<(), Box<dyn Error>> {
    let server = Server::builder();
    let service = BotServiceServer::new(Bot);
    #[cfg(unix)]
    if let Some(path) = address.strip_prefix("unix:") {
        let listener = tokio::net::UnixListener::bind(path)?;
        let connections = tokio_stream::wrappers::UnixListenerStream::new(listener);
        return Ok(server.serve_with_incoming(service, connections).await?);
    }
    Ok(server.serve(address.parse()?, service).await?)
}

#[tokio::main]
async fn main() -> ExitCode {
    let address = std::env::var("ARENA_LISTEN").unwrap_or_default();
    if address.is_empty() {
        eprintln!(
            "ARENA_LISTEN is not set. The arena starts this bot for you; \
             to run it yourself, set ARENA_LISTEN=127.0.0.1:50051."
        );
        return ExitCode::FAILURE;
    }
    if let Err(error) = serve(&address).await {
        let cause = error.source().unwrap_or(&*error);
        eprintln!("cannot listen on {address}: {cause}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
