<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.features.embeddings.EmbeddingComparer</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>EmbeddingComparer</name>
    <description>Embeds the answer, and compares it with each target: as a whole, part by part and word by word.</description>
    <configurationParameters>
      <configurationParameter>
        <name>precision</name>
        <description>auto is bfloat16 if the processor or GPU supports it, and otherwise float32.</description>
        <type>String</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>precision</name>
        <value>
          <string>auto</string>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
          <type>cas_pipeline.type.Target</type>
          <type>cas_pipeline.type.TargetPart</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <type>cas_pipeline.type.WordWeights</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.SentenceEmbedding</type>
          <type allAnnotatorFeatures="true">cas_pipeline.type.EmbeddingFeatures</type>
        </outputs>
        <inputSofas>
          <sofaName>question</sofaName>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>encoder</key>
      <description>The name or directory of a sentence model with mean pooling. By default sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
