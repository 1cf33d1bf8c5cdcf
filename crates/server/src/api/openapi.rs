//! The OpenAPI document, made from the table of operations.

use axum::http::{Method, StatusCode};
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::Api;
use crate::compat;

impl Api {
    pub fn document(&self) -> Value {
        let mut outputs = SchemaSettings::draft2020_12()
            .for_serialize()
            .with(|settings| settings.definitions_path = "/components/schemas".into())
            .into_generator();
        let mut inputs =
            SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true).into_generator();
        let content = |schema: Value| json!({ "application/json": { "schema": schema } });
        let mut paths = json!({});
        for operation in &self.operations {
            let ((method, path), input) = (operation.route(), operation.shapes.0(&mut inputs).to_value());
            let members = input["properties"].as_object().cloned().unwrap_or_default();
            let mut parameters = Vec::from_iter(
                path.contains("{id}")
                    .then(|| json!({ "name": "id", "in": "path", "required": true, "schema": { "type": "string" } })),
            );
            let is_required =
                |name: &String| input["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
            let has_body = ![Method::GET, Method::DELETE].contains(&method);
            parameters.extend(members.iter().filter(|_| !has_body).map(|(name, schema)| {
                json!({
                    "name": name, "in": "query", "required": is_required(name), "schema": schema,
                })
            }));

            let output = compat::errors::success_schema(operation.name, operation.shapes.1(&mut outputs).to_value());
            let mut success = json!({ "description": "The result" });
            if operation.status != StatusCode::NO_CONTENT {
                success["content"] = content(output);
            }
            let refusal = json!({
                "description": "A refusal",
                "content": content(json!({ "type": "object", "properties": { "detail": {} } })),
            });
            let mut described = json!({
                "summary": operation.summary,
                "tags": [path.strip_prefix("/api/").and_then(|rest| rest.split('/').next()).unwrap_or("server")],
                "parameters": parameters,
                "responses": { operation.status.as_str(): success, "default": refusal },
                "x-roles": operation.access,
            });
            if has_body && !members.is_empty() {
                described["requestBody"] = json!({ "required": true, "content": content(input) });
            }
            if operation.access.is_empty() {
                described["security"] = json!([]);
            }
            paths[path][method.as_str().to_lowercase()] = described;
        }
        json!({
            "openapi": "3.1.0",
            "info": {
                "title": "Nexus", "version": env!("CARGO_PKG_VERSION"),
                "description": "An agent network in which verdicts move credit and trust.",
            },
            "security": [{ "bearer": [] }, { "basic": [] }], "paths": paths,
            "components": {
                "schemas": outputs.take_definitions(true),
                "securitySchemes": {
                    "bearer": { "type": "http", "scheme": "bearer" },
                    "basic": { "type": "http", "scheme": "basic", "description": "The token is the password." },
                },
            },
        })
    }
}
